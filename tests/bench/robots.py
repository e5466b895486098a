"""The robots that are measured, from conda-forge's example-robot-data."""

from dataclasses import dataclass
from pathlib import Path

from peers import environment


@dataclass(frozen=True)
class Robot:
    name: str
    file: str
    joints: int
    frame: str
    floating: bool = False
    srdf_file: str = ""
    mimics: int = 0  # Joints after the last that copy it.

    @property
    def urdf(self) -> Path:
        return environment.prefix() / "share/example-robot-data/robots" / self.file

    @property
    def srdf(self) -> Path:
        return self.urdf.parents[1] / "srdf" / self.srdf_file

    @property
    def base(self) -> str:
        return "floating" if self.floating else "fixed"

    @property
    def options(self) -> list[str | Path]:
        """What gives this robot to a tool."""
        return ["-m", self.urdf, *(["--floating"] if self.floating else [])]


UR5 = Robot("UR5", "ur_description/urdf/ur5_robot.urdf", 6, "tool0", srdf_file="ur5.srdf")
TALOS = Robot("Talos", "talos_data/robots/talos_reduced.urdf", 32, "arm_left_7_link", floating=True)
GO2 = Robot("Go2", "go2_description/urdf/go2.urdf", 12, "FL_foot", floating=True)
PANDA = Robot("Panda", "panda_description/urdf/panda.urdf", 8, "panda_hand", srdf_file="panda.srdf", mimics=1)
OTHER_ARMS = [
    Robot("UR3", "ur_description/urdf/ur3_robot.urdf", 6, "tool0"),
    Robot("Kinova Jaco", "kinova_description/robots/kinova.urdf", 6, "j2s6s200_end_effector"),
    Robot("xArm7", "xarm_description/urdf/xarm7.urdf", 7, "link7"),
    Robot("Z1", "z1_description/urdf/z1.urdf", 7, "link06"),
    Robot("Bravo 7", "bravo7_description/urdf/bravo7_no_ee.urdf", 6, "contact_point"),
    Robot("Baxter", "baxter_description/urdf/baxter.urdf", 17, "left_hand_link"),
    Robot("Talos arm", "talos_data/robots/talos_left_arm.urdf", 7, "arm_left_7_link"),
]
