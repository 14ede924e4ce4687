"""The messages and services of LTI 1.3. These modules know neither sheets nor the database."""
