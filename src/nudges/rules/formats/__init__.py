"""One module or package for each format of rule file. Each has `read(text, file, personal)`."""
