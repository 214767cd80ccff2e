"""The torch parsers: an encoder, a bottleneck if it is incremental, a read-out, and its heads."""
