"""What a call does once the prefilter has let it through."""
