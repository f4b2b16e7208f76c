"""One cycle of a player's thought: percept, beliefs, features, table, skill, orders.

`think` is compiled once. The UDP client and the embedded match both call it by its address, and
nothing else decides anything. Three things keep it fast, each as the player's budget says:

- Away from the ball, a player who runs or waits rests: the orders stand until there is news.
- Far from it, they let every other sight pass.
- Only those involved follow the other players and the race for the ball at every thought.

Players who think in the same call share nothing. They take each step together only so that the
processor can overlap their work. A body may ask `wakes` and `world.studies` first, and then need
not sense what would be ignored.
"""

from evoleven.agent.beliefs.memory import facing_after, track_self_and_ball
from evoleven.agent.beliefs.tracks import advance_tracks, sum_up_tracks, take_in
from evoleven.agent.beliefs.world import (
    AS_ORDERED,
    AS_USUAL,
    NO_ONE,
    NOT_CONSULTED,
    NOT_PLAYED,
    World,
)
from evoleven.agent.mind.actions import hand_coded_command, is_hand_coded, perform
from evoleven.agent.mind.features import built_in_cell
from evoleven.agent.mind.hooks import feature_hook_at
from evoleven.agent.mind.playbook import ALWAYS_ASKS, NEVER_ASKS, Playbook
from evoleven.agent.mind.race import follow_race
from evoleven.agent.rules.command import Command, Verb, dash, is_veer, wait
from evoleven.agent.rules.modes import Mode, ball_is_live, is_restart
from evoleven.agent.sense.percept import OURS, Percept
from evoleven.agent.skills.gaze import alert_within, look_about
from evoleven.agent.skills.on_ball import weigh_own_plays
from evoleven.agent.skills.shape import find_homes
from evoleven.agent.skills.talk import OWN_WORDS, listen, receiver_in, speak, speak_for_user
from evoleven.base.jit import entry_point, inlined
from evoleven.base.lanes import each_bit
from evoleven.base.records import Array

DEEPEST_DOZE = 2  # sights; after more, the ball would be forgotten


@inlined
def order(world: World, command: Command) -> None:
    orders = world.orders
    orders.verb, orders.power, orders.angle, orders.place = command


@inlined
def wakes(world: World, saw: bool, mode: int, mode_side: int, message: int) -> bool:
    whistle = (mode != world.mode) | (mode_side != world.mode_side)
    news = (saw & (world.dozing == 0)) | whistle | (receiver_in(message) == world.number)
    return news | (message >= OWN_WORDS) | (not world.resting)


@inlined
def rest(world: World, saw: bool) -> None:
    world.steps += 1
    world.dozing -= saw
    orders = world.orders
    orders.neck_turn, orders.message = 0.0, 0
    if orders.verb == Verb.TURN or is_veer(orders):
        world.me.facing = facing_after(world)
        order(world, dash(world.after_turn) if world.after_turn > 0.0 else wait())


@inlined
def _is_involved(world: World) -> bool:
    # A taker has to be found for every restart, however far off the ball is.
    might_take = world.mode != Mode.PLAY_ON and world.ball.distance < world.mate_gap
    on_duty = world.race.chasing or world.race.blocker == world.number - 1
    return world.ball.distance < world.budget.involved_within or on_duty or might_take


@inlined
def _observe_others(world: World, percept: Percept) -> bool:
    """Whether the player attends to them in this cycle."""
    studies = percept.saw and world.studies
    attends = studies or _is_involved(world)
    if attends or percept.message:
        advance_tracks(world)
    if studies:
        take_in(world, percept.others)
    if percept.message:
        listen(world, percept)
    return attends


@inlined
def _size_up(world: World, playbook: Playbook) -> None:
    plan, race, in_play = world.plan, world.race, ball_is_live(world.mode)
    if not in_play:
        # A stoppage names the side that offended.
        race.ours = (world.mode_side == OURS) == is_restart(world.mode)
        race.contact, race.blocker = world.ball.pos, NO_ONE
        plan.run_until = plan.pass_until = 0
    if race.ours:
        plan.marked, plan.mark_until = NO_ONE, 0
    find_homes(world, playbook.positioning)
    plan.held_for = plan.held_for + 1 if world.ball.kickable and in_play else 0
    plan.played, world.after_turn = NOT_PLAYED, -1.0
    world.cell = world.action = NOT_CONSULTED
    if world.ball.kickable:
        weigh_own_plays(world)


@inlined
def _look_up(world: World, playbook: Playbook) -> int:
    world.cell = built_in_cell(world, playbook.with_ball_place, playbook.with_duty)
    if playbook.user_cells > 1:
        own_cell = feature_hook_at(playbook.feature_hook)(world)
        world.cell = world.cell * playbook.user_cells + own_cell
    world.action = int(playbook.tables[world.role * playbook.cells + world.cell])
    return int(playbook.skills[world.action])


@inlined
def _decide(world: World, playbook: Playbook, skill: int) -> Command:
    if world.me.frozen:
        return wait()
    if skill == AS_USUAL:
        if is_hand_coded(world):
            return hand_coded_command(world)
        skill = _look_up(world, playbook)
    return perform(world, skill, playbook.action_hook)


@inlined
def _ration_attention(world: World) -> None:
    orders, ball, budget = world.orders, world.ball, world.budget
    steady = (orders.verb == Verb.WAIT) | ((orders.verb == Verb.DASH) & (orders.angle == 0.0))
    if orders.verb == Verb.TURN or is_veer(orders):
        steady = world.after_turn >= 0.0 and abs(orders.angle) < world.server.maxmoment
    called = (world.plan.receiver == world.number - 1) & (world.steps < world.plan.pass_until)
    busy = called | world.race.chasing | world.goalie_holds_ball | world.asking
    world.asking = False
    world.resting = steady & (ball.distance > alert_within(world)) & (not busy)
    deepest = (DEEPEST_DOZE if orders.verb == Verb.WAIT else 1) * (ball.age == 0)
    world.dozing = min(int(ball.distance / budget.dozing_beyond), deepest)
    next_thought = world.steps + orders.view_width * (1 + world.resting * world.dozing)
    is_due = next_thought - world.studied_at >= budget.idle_study_cycles
    world.studies = is_due or _is_involved(world)


@inlined
def _observe(
    worlds: Array[World], percepts: Array[Percept], playbook: Playbook, awake: int
) -> None:
    attentive = 0
    for index in each_bit(awake):
        track_self_and_ball(worlds[index], percepts[index])
    for index in each_bit(awake):
        attentive |= _observe_others(worlds[index], percepts[index]) << index
    for index in each_bit(attentive):
        sum_up_tracks(worlds[index])
    for index in each_bit(awake):
        follow_race(worlds[index], attentive >> index & 1 == 1)
    for index in each_bit(awake):
        _size_up(worlds[index], playbook)


@inlined
def _asks(world: World, playbook: Playbook) -> bool:
    asks = playbook.asks
    if asks == NEVER_ASKS or playbook.unasking >> world.number - 1 & 1:
        return False
    return asks == ALWAYS_ASKS or not is_hand_coded(world)


@entry_point
def think(worlds: Array[World], percepts: Array[Percept], playbook: Playbook, players: int) -> int:
    """Fill the orders of `players`, a bit for each. Returns those who ask for a command instead.

    `order` each of those one or set their `answer`, and call this again for them alone.
    """
    awake = answered = asking = 0
    for index in each_bit(players):
        world, percept = worlds[index], percepts[index]
        if world.asking:
            answered |= 1 << index
        elif wakes(world, percept.saw, percept.mode, percept.mode_side, percept.message):
            awake |= 1 << index
        else:
            rest(world, percept.saw)
    _observe(worlds, percepts, playbook, awake)
    runs_users_code = playbook.feature_hook | playbook.action_hook | playbook.asks
    for index in each_bit(awake if runs_users_code else 0):
        world = worlds[index]
        world.params_at, world.param_count = playbook.params_at, playbook.param_count
    for index in each_bit(answered | awake):
        world, skill = worlds[index], AS_USUAL
        if world.asking:
            skill, world.answer = world.answer, AS_ORDERED
        elif _asks(world, playbook):
            world.asking, asking, skill = True, asking | 1 << index, AS_ORDERED
        if skill != AS_ORDERED:
            order(world, _decide(world, playbook, skill))
    for index in each_bit(answered | (awake & ~asking)):
        _ration_attention(worlds[index])
        look_about(worlds[index])
    for index in each_bit(answered | (awake & ~asking)):
        if worlds[index].budget.talks:
            speak(worlds[index])
        if runs_users_code:
            speak_for_user(worlds[index])
    return asking
