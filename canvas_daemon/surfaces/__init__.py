"""Where cards are answered. A surface shows offers, and reads back what the learner did."""
