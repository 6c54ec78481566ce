"""The advisors that ship with Spring AI."""
