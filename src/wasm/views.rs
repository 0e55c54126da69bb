//! What the page shows of a run, for JavaScript.
