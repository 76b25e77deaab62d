"""The world that rules ask about: files, Git, syntax trees and other programs."""
