version: 1
identities:
  - name: first
    role: employee
    headers: {Authorization: "Bearer ${FIRST_TOKEN}"}
    check: GET /me
    owns: {report_id: [17]}
  - name: second
    role: employee
    headers: {Authorization: "Bearer ${SECOND_TOKEN}"}
    check: GET /me
    owns: {report_id: [18]}
  - name: auditor
    role: auditor
    headers: {Authorization: "Bearer ${AUDITOR_TOKEN}"}
    check: GET /me
