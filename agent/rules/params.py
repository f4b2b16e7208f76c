"""The server's parameters, under rcssserver's names and with its defaults.

Over UDP they are filled from `server_param` and `player_type`. Lengths are in metres, angles in
degrees, and times in cycles unless a comment says otherwise.
"""

from evoleven.base.records import Record

PLAYER_TYPES = 18
CYCLES_PER_SECOND = 10


class ServerParams(Record):
    player_rand: float = 0.1
    player_accel_max: float = 1.0
    max_dash_power: float = 100.0
    side_dash_rate: float = 0.4
    back_dash_rate: float = 0.7
    stamina_max: float = 8000.0
    stamina_capacity: float = 130600.0
    recover_dec_thr: float = 0.3
    recover_dec: float = 0.002
    recover_min: float = 0.5
    effort_dec_thr: float = 0.3
    effort_dec: float = 0.005
    effort_inc_thr: float = 0.6
    effort_inc: float = 0.01
    maxmoment: float = 180.0
    maxneckang: float = 90.0
    maxpower: float = 100.0
    ball_size: float = 0.085
    ball_decay: float = 0.94
    ball_rand: float = 0.05
    ball_speed_max: float = 3.0
    ball_accel_max: float = 2.7
    kick_rand: float = 0.1
    goal_width: float = 14.02
    visible_distance: float = 3.0
    catchable_area_l: float = 1.2
    catchable_area_w: float = 1.0
    catch_probability: float = 1.0
    catch_ban_cycle: int = 5
    max_catch_angle: float = 90.0
    goalie_max_moves: int = 2
    tackle_dist: float = 2.0
    tackle_width: float = 1.25
    tackle_exponent: float = 6.0
    tackle_cycles: int = 10
    tackle_power_rate: float = 0.027
    tackle_rand_factor: float = 2.0
    max_tackle_power: float = 100.0
    foul_exponent: float = 10.0
    foul_cycles: int = 5
    foul_detect_probability: float = 0.5
    half_time: int = 300  # seconds
    drop_ball_time: int = 100
    ball_stuck_area: float = 3.0
    ckick_margin: float = 1.0
    use_offside: bool = True
    offside_active_area_size: float = 2.5
    offside_kick_margin: float = 9.15
    nr_normal_halfs: int = 2
    nr_extra_halfs: int = 0  # rcssserver's default is 2
    extra_half_time: int = 100  # seconds
    penalty_shoot_outs: bool = False  # rcssserver's default is true
    pen_nr_kicks: int = 5
    pen_max_extra_kicks: int = 5
    pen_dist_x: float = 42.5
    pen_max_goalie_dist_x: float = 14.0
    pen_setup_wait: int = 70
    pen_ready_wait: int = 10
    pen_taken_wait: int = 150
    pen_before_setup_wait: int = 10


class PlayerType(Record):
    player_speed_max: float = 1.05
    stamina_inc_max: float = 45.0
    player_decay: float = 0.4
    inertia_moment: float = 5.0
    dash_power_rate: float = 0.006
    player_size: float = 0.3
    kickable_margin: float = 0.7
    kick_rand: float = 0.1
    extra_stamina: float = 50.0
    effort_max: float = 1.0
    effort_min: float = 0.6
    kick_power_rate: float = 0.027
    foul_detect_probability: float = 0.5
    catchable_area_l_stretch: float = 1.0
