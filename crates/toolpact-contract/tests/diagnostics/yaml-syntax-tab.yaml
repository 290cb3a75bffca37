tools:
	- name: find
