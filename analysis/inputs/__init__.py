"""What an analysis is given: a table or a bundle, a description of the study, and a plan."""
