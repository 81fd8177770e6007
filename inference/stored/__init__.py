"""What an install keeps as files: uploads, corpora and stimuli."""
