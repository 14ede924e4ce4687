"""The text of questions, findings and worked solutions. `units` and `diagrams` serve every kind."""
