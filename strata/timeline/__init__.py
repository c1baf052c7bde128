"""How later statements bear on earlier ones, and so what is still true."""
