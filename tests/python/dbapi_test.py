import contextlib
import datetime
import math
import os
import signal
import tempfile
import threading
import time
import unittest
from pathlib import Path

import numpy as np
import pandas as pd

import rsmap

MODEL = """
CREATE TABLE coin (id INTEGER PRIMARY KEY, up INTEGER);
INSERT INTO coin (id) VALUES (1), (2), (3);
CREATE VARIABLE coin.up BOOLEAN;
CREATE TEMPLATE odds WEIGHT 1 AS SELECT c.up * ln(c.id) FROM coin c;
CREATE TEMPLATE ring WEIGHT 1 AS SELECT a.up = b.up FROM coin a JOIN coin b ON a.id < b.id;
CREATE MODEL m AS (odds);
CREATE MODEL loopy AS (odds, ring);
"""
NUMBERS = "WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n"
ENDLESS = ("INFER loopy WITH (method = 'bp', sweeps = 2000000000, tolerance = 0)", f"SELECT count(*) FROM ({NUMBERS})")


class WithModel(unittest.TestCase):
    def setUp(self) -> None:
        self.connection = rsmap.connect()
        self.connection.executescript(MODEL)

    def value(self, sql: str, *parameters: object) -> object:
        return self.connection.execute(sql, parameters).fetchall()[0][0]


class Statements(WithModel):
    def test_infer_takes_parameters_and_gives_a_row(self) -> None:
        cursor = self.connection.execute("INFER m WHERE id >= :id WITH (seed = :seed)", {"id": 2, "seed": np.int8(1)})
        assert cursor.description is not None
        self.assertEqual([column[0] for column in cursor.description[:2]], ["status", "variables"])
        self.assertEqual(cursor.fetchall()[0][:2], ("exact", 2))
        self.assertEqual(self.value("SELECT round(up_p, 9) FROM inferred_coin WHERE id = ?", 3), 0.75)

    def test_values_come_back_as_they_went(self) -> None:
        for value in (None, -(2**63), 0.1, math.inf, "é\0😀", "", b"", b"\0\xff"):
            self.assertEqual(self.value("SELECT ?", value), value)
        self.assertEqual(self.value("SELECT ?", datetime.datetime(2020, 1, 2, 3)), "2020-01-02 03:00:00")
        self.assertEqual(self.value("SELECT ?", np.array([1, 2])), np.array([1, 2], np.float32).tobytes())
        self.assertRaises(OverflowError, self.value, "SELECT ?", 2**63)

    def test_rows_are_read_as_they_are_asked_for(self) -> None:
        cursor = self.connection.execute(NUMBERS)
        self.assertEqual(cursor.fetchone(), (0,))
        self.assertEqual(cursor.fetchmany(1000), [(i,) for i in range(1, 1001)])
        self.assertEqual(list(self.connection.execute(NUMBERS + " LIMIT 600")), [(i,) for i in range(600)])
        self.connection.close()
        self.assertRaisesRegex(rsmap.ProgrammingError, "closed", cursor.fetchall)

    def test_counts(self) -> None:
        cursor = self.connection.executemany("INSERT INTO coin (id) VALUES (?)", ([i] for i in range(4, 5004)))
        self.assertEqual(cursor.rowcount, 5000)
        cursor.execute("INSERT INTO coin (up) VALUES (1)")
        self.assertEqual((cursor.rowcount, cursor.lastrowid, cursor.description), (1, 5004, None))
        self.assertEqual(cursor.execute("SELECT 1").rowcount, -1)

    def test_exceptions(self) -> None:
        self.connection.executescript("CREATE TEMPLATE no HARD AS SELECT c.up > 1 FROM coin c; CREATE MODEL x AS (no)")
        for kind, words, sql in (
            (rsmap.ProgrammingError, "did you mean 'loopy'", "INFER lopy"),
            (rsmap.ProgrammingError, "1 parameters, and 0 values", "SELECT ?"),
            (rsmap.ProgrammingError, "one statement", "SELECT 1; SELECT 2"),
            (rsmap.IntegrityError, "UNIQUE", "INSERT INTO coin (id) VALUES (1)"),
            (rsmap.ContradictionError, "template no", "INFER x"),
        ):
            self.assertRaisesRegex(kind, words, self.value, sql)
            self.assertFalse(self.connection.in_transaction)
        self.assertRaisesRegex(rsmap.ProgrammingError, "no value for a set", self.value, "SELECT ?", {1})
        self.assertRaisesRegex(rsmap.OperationalError, "cannot open", rsmap.connect, "/no/such/folder/a.db")

    def test_warnings_point_at_the_caller(self) -> None:
        with self.assertWarnsRegex(rsmap.Warning, "unrolls to nothing") as caught:
            self.connection.execute("INFER m WHERE id < 0")
        self.assertEqual(caught.filename, __file__)

    def test_a_function_is_a_feature_and_its_exception_comes_through(self) -> None:
        self.connection.create_function("pull", 2, lambda up, key: up * math.log(4 / key))
        self.connection.executescript(
            "CREATE TEMPLATE t WEIGHT 1 AS SELECT pull(c.up, c.id) FROM coin c; CREATE MODEL f AS (t); INFER f"
        )
        self.assertEqual(self.value("SELECT round(up_p, 9) FROM inferred_coin WHERE id = 1"), 0.8)
        self.connection.execute("UPDATE coin SET id = 0 WHERE id = 1")
        self.assertRaises(ZeroDivisionError, self.value, "INFER f")
        self.connection.create_function("leave", 0, self.connection.close)
        self.assertRaisesRegex(rsmap.ProgrammingError, "its own statement", self.value, "SELECT leave()")

    def test_transactions(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "a.db"
            (Path(folder) / "model.sql").write_bytes(b"\xef\xbb\xbf" + MODEL.replace("\n", "\r\n").encode())
            with rsmap.connect(path) as writer:
                writer.executescript(Path(folder) / "model.sql")
                writer.execute("INFER m")
            with contextlib.suppress(KeyError), writer:
                writer.execute("DELETE FROM inferred_coin")
                raise KeyError
            writer.execute("DELETE FROM inferred_coin")
            self.assertWarnsRegex(rsmap.Warning, "without commit", writer.close)
            rsmap.connect(path, autocommit=True).execute("DELETE FROM inferred_coin WHERE id = 1")
            self.assertEqual(rsmap.connect(path).execute("SELECT id FROM inferred_coin").fetchall(), [(2,), (3,)])


class Frames(WithModel):
    def test_a_frame_comes_back_as_it_went(self) -> None:
        frame = pd.DataFrame({"id": [2**60, 5], "a `b": [0.5, math.nan], "name": ["x", None]}).set_index("id")
        self.connection.insert("my table", frame)
        back = self.connection.execute("SELECT * FROM [my table] ORDER BY id DESC").df()
        pd.testing.assert_frame_equal(back.set_index("id"), frame)
        self.assertEqual(self.value("SELECT name FROM pragma_table_info('my table') WHERE pk"), "id")

    def test_missing_values_of_every_kind_are_null(self) -> None:
        columns = {
            "a": pd.array([1, None], "Int64"),
            "b": pd.to_datetime(["2020-01-02", "NaT"]),
            "c": pd.Categorical(["x", None]),
            "d": pd.array([True, None], "boolean"),
        }
        self.connection.insert("t", pd.DataFrame(columns))
        rows = self.connection.execute("SELECT * FROM t").fetchall()
        self.assertEqual(rows, [(1, "2020-01-02 00:00:00", "x", 1), (None,) * 4])

    def test_arrays(self) -> None:
        vectors = np.arange(6.0).reshape(3, 2)
        self.connection.insert("t", {"id": np.arange(3), "x": vectors, "big": [2**60 + 1, None, 1]}, key="id")
        self.connection.insert("s", np.array([(1, 2.5)], [("i", "i4"), ("r", "f4")]))
        arrays = self.connection.execute("SELECT id, x, big, nullif(id, 1) AS gap, r FROM t, s").fetchnumpy()
        self.assertEqual([str(array.dtype) for array in arrays.values()], ["int64", *["object"] * 2, *["float64"] * 2])
        np.testing.assert_array_equal(arrays["gap"], [0, math.nan, 2])
        np.testing.assert_array_equal(np.frombuffer(b"".join(arrays["x"]), np.float32), vectors.ravel())
        self.assertEqual(arrays["big"][0], 2**60 + 1)
        self.assertEqual(self.connection.execute("SELECT id, id FROM t WHERE 0").df().shape, (0, 2))

    def test_an_insert_is_all_or_nothing(self) -> None:
        self.connection.execute("INSERT INTO coin (id) VALUES (4)")
        self.assertRaises(rsmap.IntegrityError, self.connection.insert, "coin", {"id": [*range(5, 9000), 1]})
        self.assertEqual(self.value("SELECT count(*) FROM coin"), 4)
        self.assertRaisesRegex(rsmap.ProgrammingError, "one length", self.connection.insert, "t", {"a": [1], "b": []})


class Threads(WithModel):
    def test_another_thread_runs_meanwhile_and_can_interrupt(self) -> None:
        for sql in ENDLESS:
            ended = threading.Event()

            def interrupt(ended: threading.Event = ended) -> None:
                while not ended.wait(0.05):
                    self.connection.interrupt()

            thread = threading.Thread(target=interrupt)
            thread.start()
            self.assertRaisesRegex(rsmap.OperationalError, "interrupted", self.value, sql)
            ended.set()
            thread.join()

    def test_ctrl_c_stops_the_statement_and_keeps_the_transaction(self) -> None:
        self.connection.execute("INSERT INTO coin (id) VALUES (4)")
        for sql in ENDLESS:
            with self.assertRaises(KeyboardInterrupt):
                threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
                self.value(sql)
        self.assertEqual(self.value("SELECT count(*) FROM coin"), 4)

    def test_threads_take_turns_with_one_connection(self) -> None:
        def slowly(value: int) -> int:
            time.sleep(0)
            return value

        self.connection.create_function("slowly", 1, slowly)

        def work(first: int) -> None:
            for key in range(first, first + 25):
                self.connection.execute("INSERT INTO coin (id) VALUES (slowly(?))", [key])
                self.connection.execute("INFER m WHERE id = ?", [key])

        threads = [threading.Thread(target=work, args=(first,)) for first in (100, 200, 300, 400)]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
        self.assertEqual(self.value("SELECT count(*) FROM inferred_coin WHERE abs(up_p - id / (id + 1.0)) < 1e-9"), 100)


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.default_int_handler)
    unittest.main()
