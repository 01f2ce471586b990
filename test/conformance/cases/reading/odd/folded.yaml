apiVersion: v1
kind: ConfigMap
metadata:
  name: c
data:
  a: >-
    one
    two

      three
    four
  b: |+
    x

  c: |2
      y
  d: "a\
    b\x41\u00e9\/"
  e: 'it''s
    two'
