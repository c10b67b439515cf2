"""What a workbook tells a student about their id, their notebook and their mark."""

NO_ID = "Enter your own id in the cell that makes the workbook, and run the cells from there."
SELF_STUDY = "For self-study you can start at once. An id of your own gives you other numbers."
OTHER_ID = (
    "**Your id has changed, and with it your numbers.** What you answered as {} still counts. "
    "Run a question's first cell again to see your new numbers."
)
REVISED = (
    "**There is a newer version of {}.** What you answered still counts. A question's `show()` "
    "gives the new one. For new wording throughout, rename this notebook and take a new copy."
)
NEW_WORDING = "**This question has been revised. Answer it as it stands here:** {}"
EARLIER = "The answer that counts ({}) was to an earlier version, or an earlier id's numbers."
MAY_STOP = (
    "This table stops following your answers after a restart, or a reload of the page. "
    "**Run it last**, and then save the notebook."
)
MAY_BE_BEHIND = (
    "**This total may be behind your mark**, as the saved notebook cannot be read from here. "
    "Answers from an earlier sitting still count: choose Run all to bring them back."
)
NOT_KEPT = (
    "**Your attempts cannot be kept in this folder** ({}). Save the notebook before you "
    "restart its kernel."
)
STILL_COUNTS = "This error changes no mark: the answers that you have checked still count."
