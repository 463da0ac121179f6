"""An answer's pictures. Each holds its numbers; the templates draw it in HTML, and ``plot`` in matplotlib."""

from evidenceqa.views.pictures.forest import ForestPlot, forest_plots
from evidenceqa.views.pictures.grid import Grid, study_grid
from evidenceqa.views.pictures.rates import RateChart, rate_charts

__all__ = ["ForestPlot", "Grid", "RateChart", "forest_plots", "rate_charts", "study_grid"]
