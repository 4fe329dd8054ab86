"""The figures of a study, and the charts that show them."""
