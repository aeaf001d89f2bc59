"""See what Java and XC code costs in energy."""
