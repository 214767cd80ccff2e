"""The chart parser: word encoder, quantiser, read-out, span scores and CKY."""
