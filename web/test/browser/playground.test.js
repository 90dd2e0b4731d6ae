// One process, so that all scenarios share one browser.
import "./grids.js";
import "./waypoints.js";
import "./levels.js";
import "./files.js";
