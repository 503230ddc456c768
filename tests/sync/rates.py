"""How often each thing happens. Weights within one entry are relative; the rest are chances."""

from canvas_daemon.study.days import DAY, HOUR, MINUTE, SECOND

STEPS_PER_EPISODE = 150
STAMPED_1980 = None

# Drawn once for an episode. The desktop's clock is the daemon's, so only the phone's can differ.
SYNC = {"last writer wins": 4, "syncthing": 2, "dropbox": 1, "git": 3}
PHONE_CLOCK = {
    0: 70,
    -10 * MINUTE: 6,
    -3 * MINUTE: 6,
    7 * MINUTE: 8,
    -5 * HOUR: 3,
    8 * HOUR: 3,
    STAMPED_1980: 4,
}
CARDS = (4, 10)

# Drawn for each sitting, which is spent on one device.
BREAK = {(3 * MINUTE, HOUR): 3, (HOUR, 8 * HOUR): 3, (8 * HOUR, 30 * HOUR): 4}
ON_THE_PHONE = 0.4
GOES_OFFLINE = 0.08
OFFLINE_FOR = {(HOUR, 12 * HOUR): 2, (DAY, 4 * DAY): 1}
STEPS_PER_SITTING = (2, 12)
COMMITS_AFTER_A_SITTING = 0.85

# Drawn for each step. One that cannot be done just then is drawn again.
PAUSE = (5 * SECOND, 60 * SECOND)
STEP = {
    "review": 450,
    "review_several": 30,
    "colour_an_offer": 170,
    "type_an_answer": 80,
    "correct_a_slip": 35,
    "undo_a_review": 15,
    "undo_several": 5,
    "take_an_answer_back": 8,
    "move_a_node": 100,
    "reword_a_card": 30,
    "clear_a_colour": 25,
    "restore_an_old_version": 4,
    "delete_a_conflict_copy": 30,
    "stash_and_pop": 10,
    "check_out_an_old_commit": 5,
    "discard_changes": 3,
    "rename_the_canvas": 2,
    "cut_and_paste": 3,
    "save_in_two_halves": 5,
    "restart_with_other_settings": 1,
    "lose_the_journal": 0.5,
}
COLOUR = {"1": 25, "2": 15, "4": 45, "6": 15}
TYPES_THE_RIGHT_ANSWER = 0.75
RESTORE_KEEPS_ITS_MTIME = 0.5

# Drawn for each save while the devices are connected. A late one travels with the next.
SYNCS_LATE = 0.03


def draw(random, weights):
    return random.choices(list(weights), weights.values())[0]
