"""Line-level profiles of real runs: instrumenting Java, reading what it records, and attributing energy."""
