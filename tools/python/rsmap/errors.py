"""The exceptions of the DB-API."""

import builtins


class Warning(builtins.UserWarning):
    """The category of the engine's warnings."""


class Error(Exception):
    """Every failure that rsmap reports."""


class InterfaceError(Error):
    pass


class DatabaseError(Error):
    pass


class DataError(DatabaseError):
    pass


class OperationalError(DatabaseError):
    """A statement failed as it ran: the data is at fault, the database is locked, or it was interrupted."""


class IntegrityError(DatabaseError):
    """A constraint failed."""


class InternalError(DatabaseError):
    pass


class ProgrammingError(DatabaseError):
    """The text is at fault: its syntax, a name, an option or a parameter."""


class NotSupportedError(DatabaseError):
    pass


class ContradictionError(DataError):
    """No world agrees with the known cells and the HARD templates."""
