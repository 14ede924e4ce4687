"""Questions, findings, worked solutions and plots."""
