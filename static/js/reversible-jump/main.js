// Walking, then jumping.

import "./walk.js";
import "./coal.js";
