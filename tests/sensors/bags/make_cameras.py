"""Writes the bags in tests/vision/cameras/files, with the robot of make.py.

Its camera is 0.3 m up and looks ahead, at 32 x 24 pixels. Each image is orange, and each depth image shows the room.
"""

import io
import math
import struct
from typing import Any

import numpy as np
from make import HERE, Message, Robot
from PIL import Image
from rosbags.rosbag1 import Writer

FILES = HERE.parents[1] / "vision/cameras/files"
FOCAL_PX = 30


def png(pixels: Any) -> bytes:
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "png")
    return file.getvalue()


def depth_m(seconds: float) -> Any:
    yaw, right = 2 + seconds / 2, (np.arange(32) - 15.5) / FOCAL_PX
    dx, dy = math.cos(yaw) + right * math.sin(yaw), math.sin(yaw) - right * math.cos(yaw)
    return np.tile(np.minimum((6 * (dx > 0) - 2 - seconds / 2) / dx, (4 * (dy > 0) - 2) / dy), (24, 1))


def filmed(robot: Robot) -> list[Message]:
    """ROS 1 gets raw images, and ROS 2 compressed ones."""
    mount = robot.tf(
        "/tf_static", 0, ("base_link", "eye"), 0, 0, robot.new("geometry_msgs/Quaternion", -0.5, 0.5, -0.5, 0.5)
    )
    mount.content.transforms[0].transform.translation.z = 0.3
    k = np.array([[FOCAL_PX, 0, 15.5], [0, FOCAL_PX, 11.5], [0, 0, 1]])
    matrices = (np.zeros(5), k.ravel(), np.eye(3).ravel(), (k @ np.eye(3, 4)).ravel())
    whole = robot.new("sensor_msgs/RegionOfInterest", 0, 0, 0, 0, False)
    info = robot.new("sensor_msgs/CameraInfo", robot.header(0, "eye"), 24, 32, "plumb_bob", *matrices, 0, 0, whole)
    messages = [*robot.localised(), mount, Message("/camera/camera_info", 0, info)]
    orange = np.full((24, 32, 3), (250, 120, 0), np.uint8)
    for seconds in (0.25 + i / 4 for i in range(8)):
        depth = depth_m(seconds)
        if robot.ros1:
            colours: tuple[Any, ...] = ("sensor_msgs/Image", 24, 32, "rgb8", 0, 96, orange.tobytes())
            depths: tuple[Any, ...] = (
                "sensor_msgs/Image",
                24,
                32,
                "16UC1",
                1,
                64,
                np.rint(depth * 1000).astype(">u2").tobytes(),
            )
        else:
            packed = struct.pack("<iff", 0, 10100, -1009) + png(np.rint(10100 / depth - 1009).astype(np.uint16))
            colours = ("sensor_msgs/CompressedImage", "rgb8; png compressed bgr8", png(orange))
            depths = ("sensor_msgs/CompressedImage", "32FC1; compressedDepth png", packed)
        for topic, time, (kind, *fields, data) in (
            ("/camera/image", seconds, colours),
            ("/depth", seconds + 0.01, depths),
        ):
            content = robot.new(kind, robot.header(time, "eye"), *fields, np.frombuffer(data, np.uint8))
            messages.append(Message(topic, time, content))
    return sorted(messages, key=lambda message: message.seconds)


if __name__ == "__main__":
    (FILES / "raw.bag").unlink(missing_ok=True)
    writer = Writer(FILES / "raw.bag")
    writer.set_compression(Writer.CompressionFormat.BZ2)
    Robot(ros1=True).write_bag(writer, filmed(Robot(ros1=True)))
    Robot(ros1=False).write_mcap(str(FILES / "compressed.mcap"), filmed(Robot(ros1=False)))
