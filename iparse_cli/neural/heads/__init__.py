"""What the network predicts. Each head owns its targets, loss, decoding and score."""
