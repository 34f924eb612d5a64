"""Stores the decks that servers design. A stored deck never changes, so a game needs only its id.

When a host replaces or deletes a deck, it can no longer be found by name. Its row stays if it has ever been used.
"""

from __future__ import annotations

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Connection,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    Table,
    Text,
    delete,
    insert,
    select,
    update,
)

from triadbot.game.designs import FOURTH_SEASON, FOURTH_SEASON_DECK, Colour, Design, OwnDeck, Shape
from triadbot.store.tables import SERIAL, metadata

decks = Table(
    "decks",
    metadata,
    Column("id", SERIAL, primary_key=True),
    Column("guild_id", BigInteger, nullable=False),
    Column("key", Text),  # the name that commands find it by, until that is saved over or deleted
    Column("name", Text, nullable=False),
    Column("needs_marks", Boolean, nullable=False),
    Column("used", Boolean, nullable=False),
    Index("decks_by_name", "guild_id", "key", unique=True),
    sqlite_autoincrement=True,
)

# A deck has three of these rows: its first shape, colour and background, its second, and its third.
deck_values = Table(
    "deck_values",
    metadata,
    Column("deck_id", BigInteger, ForeignKey("decks.id", ondelete="CASCADE"), primary_key=True),
    Column("place", Integer, primary_key=True),
    Column("shape", Text, nullable=False),
    Column("stencil", LargeBinary),
    Column("colour", Text, nullable=False),
    Column("colour_hex", Text, nullable=False),
    Column("background", Text, nullable=False),
    Column("background_hex", Text, nullable=False),
)


def names(db: Connection, guild_id: int) -> dict[str, str]:
    """Returns the name of each of a server's decks, by its key. A key is the name as `name_key` simplifies it."""
    rows = db.execute(select(decks.c.key, decks.c.name).filter_by(guild_id=guild_id).where(decks.c.key.is_not(None)))
    return dict(sorted((row.key, row.name) for row in rows))


def has_room(db: Connection, guild_id: int, key: str, most: int) -> bool:
    return len(names(db, guild_id).keys() - {key}) < most


def save(db: Connection, guild_id: int, key: str, design: Design, most: int) -> bool:
    """Stores a deck. Returns False, and stores nothing, if the server has `most` other decks already."""
    if not has_room(db, guild_id, key, most):
        return False
    remove(db, guild_id, key)
    deck = {"guild_id": guild_id, "key": key, "name": design.name, "needs_marks": design.needs_marks, "used": False}
    deck_id = db.scalar(insert(decks).values(deck).returning(decks.c.id))
    values = zip(design.shapes, design.colours, design.backgrounds, strict=True)
    rows = [
        {
            "deck_id": deck_id,
            "place": place,
            "shape": shape.name,
            "stencil": shape.stencil,
            "colour": colour.name,
            "colour_hex": bytes(colour.rgb).hex(),
            "background": background.name,
            "background_hex": bytes(background.rgb).hex(),
        }
        for place, (shape, colour, background) in enumerate(values)
    ]
    db.execute(insert(deck_values), rows)
    return True


def remove(db: Connection, guild_id: int, key: str) -> None:
    db.execute(delete(decks).filter_by(guild_id=guild_id, key=key, used=False))
    db.execute(update(decks).filter_by(guild_id=guild_id, key=key).values(key=None))


def find(db: Connection, guild_id: int, key: str) -> OwnDeck | None:
    """Returns the server's deck that now has this key, or the built-in deck of that name, or None."""
    if key == FOURTH_SEASON_DECK.name:
        return FOURTH_SEASON_DECK
    row = db.execute(select(decks.c.id, decks.c.name).filter_by(guild_id=guild_id, key=key)).first()
    return OwnDeck(row.id, row.name) if row else None


def on_any_server(db: Connection, key: str) -> dict[int, int]:
    """Maps the id of each server that has a deck with this key to that deck's id."""
    return {row.guild_id: row.id for row in db.execute(select(decks.c.guild_id, decks.c.id).filter_by(key=key))}


def keep(db: Connection, own: OwnDeck | None) -> None:
    """Marks a deck as used, so that it stays stored even if a host deletes or replaces it.

    Call it wherever rules that refer to a deck are stored.
    """
    if own:
        db.execute(update(decks).filter_by(id=own.id, used=False).values(used=True))


def design_of(db: Connection, own: OwnDeck | None) -> Design | None:
    return by_id(db, own.id) if own else None


def by_id(db: Connection, deck_id: int) -> Design | None:
    """Returns a deck's design, or None once it has been deleted."""
    if deck_id == FOURTH_SEASON_DECK.id:
        return FOURTH_SEASON
    query = select(decks, deck_values).join_from(decks, deck_values).where(decks.c.id == deck_id)
    rows = db.execute(query.order_by(deck_values.c.place)).all()
    if not rows:
        return None
    return Design(
        rows[0].name,
        tuple(Shape(row.shape, row.stencil) for row in rows),
        tuple(_colour(row.colour, row.colour_hex) for row in rows),
        tuple(_colour(row.background, row.background_hex) for row in rows),
        rows[0].needs_marks,
    )


def _colour(name: str, code: str) -> Colour:
    red, green, blue = bytes.fromhex(code)
    return Colour(name, (red, green, blue))
