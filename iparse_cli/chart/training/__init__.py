"""Training the chart parser."""
