"""Documents, sentences, trees and tables, which every other layer passes around."""
