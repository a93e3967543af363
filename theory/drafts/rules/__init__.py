"""All that makes a finding. Each file of `notation` and of `steps` is one rule."""
