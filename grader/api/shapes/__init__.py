"""The closed set of shapes. Each determines a parser, a serializer, a template, a schema and a form."""
