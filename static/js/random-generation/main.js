// Which sampler is your mind?

import "./typing.js";
import "./person.js";
import "./trust.js";
import "./class.js";
