# Both always run, since a commit that only deletes a file passes no name.
- id: drydock-plan
  name: drydock plan
  description: Fails for the findings that this commit brings
  entry: drydock plan --baseline git:HEAD
  language: system
  always_run: true
  pass_filenames: false
- id: drydock-check
  name: drydock check
  description: Fails for any error, old or new
  entry: drydock check --baseline git:HEAD
  language: system
  always_run: true
  pass_filenames: false
