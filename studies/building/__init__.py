"""From a draft to a frozen study: checks, the build and its dry run."""
