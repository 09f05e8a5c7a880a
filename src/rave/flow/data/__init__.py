"""Operations on text and containers that every language has."""
