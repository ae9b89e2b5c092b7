from .checks import *
from . import bases
