"""Writes the bags beside this file with other people's writers: pip install rosbags mcap numpy.

In each, a robot crosses a room from (0, 0) to (6, 4). At t seconds it stands at (2 + t/2, 2) and heads 2 + t/2 radians.
Its laser hangs upside down, 0.2 m ahead. Poses come every second from 0 to 4, and scans at 0.25, 0.75 ... 3.75.
"""

import cmath
import gzip
import math
import shutil
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from mcap.writer import CompressionType
from mcap.writer import Writer as McapWriter
from rosbags.rosbag1 import Writer as Ros1Writer
from rosbags.rosbag2 import CompressionFormat, CompressionMode, StoragePlugin
from rosbags.rosbag2 import Writer as Ros2Writer
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

HERE = Path(__file__).parent
START_NS = 1_700_000_000_000_000_001
BEAMS = 60


class Message(NamedTuple):
    topic: str
    seconds: float
    content: Any

    @property
    def recorded_ns(self) -> int:
        return START_NS + round((self.seconds + 0.3) * 1e9)


class Robot:
    def __init__(self, ros1: bool) -> None:
        self.ros1 = ros1
        self.store = get_typestore(Stores.ROS1_NOETIC if ros1 else Stores.ROS2_HUMBLE)
        if ros1:
            self.store.register(
                get_types_from_msg("geometry_msgs/TransformStamped[] transforms", "tf2_msgs/msg/TFMessage")
            )

    def new(self, name: str, *fields: Any) -> Any:
        return self.store.types[name.replace("/", "/msg/")](*fields)

    def header(self, seconds: float, frame: str) -> Any:
        stamp = self.new("builtin_interfaces/Time", *divmod(START_NS + round(seconds * 1e9), 10**9))
        return self.new("std_msgs/Header", *([0, stamp, "/" + frame] if self.ros1 else [stamp, frame]))

    def turn(self, yaw: float) -> Any:
        # Half a turn on, the sign flips, as it does in real bags.
        yaw = math.remainder(yaw, 2 * math.pi)
        return self.new("geometry_msgs/Quaternion", 0, 0, math.sin(yaw / 2), math.cos(yaw / 2))

    def pose(self, x: float, y: float, yaw: float) -> Any:
        return self.new("geometry_msgs/Pose", self.new("geometry_msgs/Point", x, y, 0), self.turn(yaw))

    def tf(self, topic: str, seconds: float, frames: tuple[str, str], x: float, y: float, rotation: Any) -> Message:
        transform = self.new("geometry_msgs/Transform", self.new("geometry_msgs/Vector3", x, y, 0), rotation)
        stamped = self.new("geometry_msgs/TransformStamped", self.header(seconds, frames[0]), frames[1], transform)
        return Message(topic, seconds, self.new("tf2_msgs/TFMessage", [stamped]))

    def scans(self, topic: str = "/scan") -> list[Message]:
        messages = []
        step = 2 * math.pi / BEAMS
        for seconds in (0.25 + i / 2 for i in range(8)):
            yaw = 2 + seconds / 2
            x, y = 2 + seconds / 2 + 0.2 * math.cos(yaw), 2 + 0.2 * math.sin(yaw)
            angles = yaw - (-3 + step * np.arange(BEAMS))
            dx, dy = np.cos(angles), np.sin(angles)
            ranges = np.minimum((6 * (dx > 0) - x) / dx, (4 * (dy > 0) - y) / dy).astype(np.float32)
            ranges[:4] = [math.inf, math.nan, 0, 10]
            fields = (-3, -3 + step * (BEAMS - 1), step, 0, 0.5, 0.1, 10, ranges, np.zeros(0, np.float32))
            scan = self.new("sensor_msgs/LaserScan", self.header(seconds, "laser"), *fields)
            messages.append(Message(topic, seconds, scan))
        return messages

    def clouds(self, big_endian: bool = False) -> list[Message]:
        """Two padded rows of three points: the room's corners, 1 m up and orange, then a NaN and a zero."""
        order = ">" if big_endian else "<"
        formats = [order + "f4", order + "f4", order + "f8", order + "u4", order + "u2"]
        names, offsets = ["x", "y", "z", "rgb", "intensity"], [0, 4, 8, 20, 24]
        kind = np.dtype({"names": names, "formats": formats, "offsets": offsets, "itemsize": 32})
        fields = [
            self.new("sensor_msgs/PointField", *field, 1) for field in zip(names, offsets, [7, 7, 8, 7, 4], strict=True)
        ]
        messages = []
        for seconds in (0.25, 2.25, 9):
            yaw = 2 + seconds / 2
            laser = complex(yaw, 2) + cmath.rect(0.2, yaw)
            seen = [(corner - laser) / cmath.rect(1, yaw) for corner in (0, 6, 6 + 4j, 4j)]
            places = [(one.real, -one.imag, -1) for one in seen] + [(math.nan, 0, 0), (0, 0, 0)]
            points = np.zeros(6, kind)
            points[:] = [(*place, 0xFF8000, 700) for place in places]
            data = np.pad(points.view(np.uint8).reshape(2, 96), ((0, 0), (0, 8))).ravel()
            header = self.header(seconds, "laser")
            cloud = self.new("sensor_msgs/PointCloud2", header, 2, 3, fields, big_endian, 32, 104, data, False)
            messages.append(Message("/points", seconds, cloud))
        return messages

    def mount(self) -> list[Message]:
        upside_down = self.new("geometry_msgs/Quaternion", 1, 0, 0, 0)
        return [self.tf("/tf_static", 0, ("base_link", "laser"), 0.2, 0, upside_down)]

    def localised(self) -> list[Message]:
        """The odom frame is a quarter turn from the map's, and slides along its y axis."""
        messages = self.mount() + self.scans()
        for t in range(5):
            messages.append(self.tf("/tf", t, ("map", "odom"), 1, t / 10, self.turn(math.pi / 2)))
            heading = self.turn(2 + t / 2 - math.pi / 2)
            messages.append(self.tf("/tf", t, ("odom", "base_link"), 2 - t / 10, -1 - t / 2, heading))
        return sorted(messages, key=lambda message: message.seconds)

    def odometry(self) -> list[Message]:
        still = self.new("geometry_msgs/Vector3", 0, 0, 0)
        twist = self.new(
            "geometry_msgs/TwistWithCovariance", self.new("geometry_msgs/Twist", still, still), np.zeros(36)
        )
        messages = []
        for t in range(5):
            pose = self.new("geometry_msgs/PoseWithCovariance", self.pose(2 + t / 2, 2, 2 + t / 2), np.zeros(36))
            odometry = self.new("nav_msgs/Odometry", self.header(t, "odom"), "base_link", pose, twist)
            messages.append(Message("/odom", t, odometry))
        return messages

    def grids(self) -> list[Message]:
        """The room with an unknown top row; before it, a grid with nothing known."""
        room = np.pad(np.zeros((40, 60), np.int8), 1, constant_values=100)
        room[-1] = -1
        time = self.new("builtin_interfaces/Time", 0, 0)
        info = self.new("nav_msgs/MapMetaData", time, 0.1, 62, 42, self.pose(-0.1, -0.1, 0))
        return [
            Message("/map", t, self.new("nav_msgs/OccupancyGrid", self.header(t, "map"), info, cells.ravel()))
            for t, cells in enumerate([np.full_like(room, -1), room])
        ]

    def serialise(self, message: Message, little_endian: bool = True) -> bytes:
        content = message.content
        if self.ros1:
            return bytes(self.store.serialize_ros1(content, content.__msgtype__))
        return bytes(self.store.serialize_cdr(content, content.__msgtype__, little_endian=little_endian))

    def write_bag(self, writer: Any, messages: list[Message]) -> None:
        with writer:
            types = {message.topic: message.content.__msgtype__ for message in messages}
            topics = {topic: writer.add_connection(topic, name, typestore=self.store) for topic, name in types.items()}
            for message in messages:
                writer.write(topics[message.topic], message.recorded_ns, self.serialise(message))

    def write_mcap(self, name: str, messages: list[Message], little_endian: bool = True, **options: Any) -> None:
        (HERE / name).parent.mkdir(exist_ok=True)
        with (HERE / name).open("wb") as file:
            writer = McapWriter(file, chunk_size=2000, **options)
            writer.start()
            channels = {}
            for topic, kind in {message.topic: message.content.__msgtype__ for message in messages}.items():
                schema = writer.register_schema(kind.replace("/msg/", "/") if self.ros1 else kind, "", b"")
                channels[topic] = writer.register_channel(topic, "ros1" if self.ros1 else "cdr", schema)
            for message in messages:
                data = self.serialise(message, little_endian)
                writer.add_message(channels[message.topic], message.recorded_ns, data, message.recorded_ns)
            writer.finish()  # type: ignore[no-untyped-call]


def main() -> None:
    for old in HERE.glob("*"):
        if old.is_dir():
            shutil.rmtree(old)
        elif old.suffix != ".py":
            old.unlink()

    one = Robot(ros1=True)
    for method in ("bz2", "lz4", "plain"):
        writer1 = Ros1Writer(HERE / f"{method}.bag")
        if method != "plain":
            writer1.set_compression(Ros1Writer.CompressionFormat[method.upper()])
        one.write_bag(writer1, one.localised())
    (HERE / "plain.bag.gz").write_bytes(gzip.compress((HERE / "plain.bag").read_bytes(), mtime=0))
    (HERE / "plain.bag").unlink()
    one.write_mcap("ros1.mcap", one.localised() + one.grids())
    one.write_mcap("clouds-ros1.mcap", [m for m in one.localised() if m.topic != "/scan"] + one.clouds())

    two = Robot(ros1=False)
    for name, storage, mode in (
        ("sqlite", StoragePlugin.SQLITE3, CompressionMode.NONE),
        ("packed-file", StoragePlugin.SQLITE3, CompressionMode.FILE),
        ("packed-messages", StoragePlugin.MCAP, CompressionMode.MESSAGE),
    ):
        writer2 = Ros2Writer(HERE / name, version=9, storage_plugin=storage)
        if mode != CompressionMode.NONE:
            writer2.set_compression(mode, CompressionFormat.ZSTD)
        two.write_bag(writer2, two.localised())
    two.write_mcap("big-endian.mcap", two.localised(), little_endian=False, use_chunking=False)
    two.write_mcap("split/split_9.mcap", two.localised()[:9], compression=CompressionType.ZSTD)
    two.write_mcap("split/split_10.mcap", two.localised()[9:], compression=CompressionType.LZ4)
    two.write_mcap("odometry.mcap", two.mount() + two.odometry() + two.scans())
    two.write_mcap("short-odometry.mcap", two.odometry()[:3] + two.scans())
    two.write_mcap("several.mcap", two.localised() + two.scans("/rear") + two.grids())
    two.write_mcap("clouds.mcap", two.clouds(big_endian=True) + two.localised())


if __name__ == "__main__":
    main()
