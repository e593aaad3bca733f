package dev.quern.back.vulkan.memory;

import dev.quern.ir.Value;

/** A pointer as the i32 tag of its region, and a byte offset there. */
record Tagged(Value tag, Value offset) {}
