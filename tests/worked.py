"""Small tables from the literature whose answers are known. Each is (columns, decision)."""


def _table(names, rows, parse=str):
    """Each row is its cells and then its class, with ? for a missing cell."""
    *columns, decision = zip(*(row.split() for row in rows), strict=True)
    cells = ([None if cell == "?" else parse(cell) for cell in column] for column in columns)
    return dict(zip(names.split(), cells, strict=True)), list(decision)


# Jing 2017.
NINE_ROWS = _table(
    "a b c e f",
    [
        "0 1 1 1 0 yes",
        "1 1 0 1 0 yes",
        "1 0 0 0 1 no",
        "1 1 0 1 0 yes",
        "1 0 0 0 1 no",
        "0 1 1 1 1 no",
        "0 1 1 1 1 no",
        "1 0 0 1 0 yes",
        "1 0 0 1 0 no",
    ],
    int,
)

# Spending in the canteen and the shop, other evidence, and whether the student is in need.
STUDENTS = _table(
    "食堂饭钱 超市花销 其他佐证",
    [
        "高 高 无 否",
        "高 高 有 否",
        "高 低 无 存疑",
        "高 低 有 存疑",
        "低 高 无 存疑",
        "低 高 有 存疑",
        "低 低 无 是",
        "低 低 有 是",
    ],
)

TEN_ROWS = ({"block": list("qprrqssttt")}, ["D2", "D1", "D2", "D2", "D1", "D3", "D3", "D1", "D1", "D3"])

SIX_ROWS = ({"fine": list("ppqqrr"), "coarse": list("pppprr")}, ["in", "out", "out", "out", "out", "in"])

JENSEN_SHEN = _table(
    "a b c",
    ["-.4 -.3 -.5 no", "-.4 .2 -.1 yes", "-.3 -.4 -.3 no", ".3 -.3 0 yes", ".2 -.3 0 yes", ".2 0 0 no"],
    float,
)

KRYSZKIEWICZ = _table(
    "price mileage size speed",
    [
        "high high full low good",
        "low ? full low good",
        "? ? compact high poor",
        "high ? full high good",
        "? ? full high excellent",
        "low high full ? good",
    ],
)

# Hu et al. 2008: the radius, the columns added (counted from 1), and those that pruning then drops.
HU_SELECTIONS = {
    "wine": (0.02, [10, 7, 1], []),
    "wdbc": (0.08, [23, 22, 28, 26, 25, 8], []),
    "sonar": (0.24, [55, 1, 48, 12, 21, 26, 42, 17, 6], []),
    "ionosphere": (0.20, [1, 5, 19, 4, 30, 34, 25, 8, 3, 7, 14, 12], [1]),
}
