"""./dev bench: measures and checks Scoria beside Mesa's drivers."""
