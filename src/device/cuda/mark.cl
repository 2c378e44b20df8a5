// Does nothing, and shows in a trace where the work of a call begins or ends.
KG_KERNEL kerngauge_mark() {}
