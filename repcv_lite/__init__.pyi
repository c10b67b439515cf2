from . import explorers as explorers
from .design.audit import audit as audit
from .estimates.comparison import compare as compare
from .estimates.decomposition import decompose as decompose
from .evaluation import evaluate as evaluate
from .gblup.model import GBLUP as GBLUP
from .grading import Workbook as Workbook
from .partitions import Partitions as Partitions
from .partitions import partition as partition
from .result import Result as Result
from .score_files import read_scores as read_scores
from .score_files import summarize as summarize
from .simulate import simulate_study as simulate_study
from .splitting.links import link_groups as link_groups
from .summary import Summary as Summary

__version__: str
