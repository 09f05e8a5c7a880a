"""RPS = α·σ + β·π + γ·ε, and the tier that it falls in."""

from dataclasses import dataclass
from enum import StrEnum


class Tier(StrEnum):
    LOW = "Low"
    MEDIUM = "Medium"
    HIGH = "High"


@dataclass(frozen=True)
class Terms:
    severity: float
    prevalence: float
    exploitability: float


@dataclass(frozen=True)
class Weights:
    """The paper's weights and tier thresholds, unless others are given."""

    alpha: float = 0.40
    beta: float = 0.35
    gamma: float = 0.25
    medium_from: float = 0.4
    high_from: float = 0.7

    def rps(self, terms: Terms) -> float:
        # Rounded, so that a score which equals a threshold on paper does so in floating point.
        return round(
            self.alpha * terms.severity
            + self.beta * terms.prevalence
            + self.gamma * terms.exploitability,
            6,
        )

    def tier(self, terms: Terms) -> Tier:
        return self.tier_of(self.rps(terms))

    def tier_of(self, score: float) -> Tier:
        if score >= self.high_from:
            return Tier.HIGH
        return Tier.MEDIUM if score >= self.medium_from else Tier.LOW
