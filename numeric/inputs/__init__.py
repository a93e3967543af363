"""What a user passes in, checked: columns, labels, features, numbers and the bytes of files."""
