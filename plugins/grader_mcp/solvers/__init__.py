"""Units, nets and automata: their evaluation, construction and exact comparison."""
