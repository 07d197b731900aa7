package admission

// readSpec reads what the service needs of each subject's spec.
func (o *object) readSpec(s *scanner) {
	o.has.spec = s.peek() == '{'
	switch o.subject {
	case PodSubject:
		o.readPodSpec(s)
	case ApplicationSubject, TenantSubject:
		if o.has.spec { // Cozystack enforces no schema, so it may be anything.
			o.readApplicationSpec(s)
		}
	case ClassSubject, SpreadSubject:
		o.spec = s.raw()
	}
}

func (o *object) readPodSpec(s *scanner) {
	o.constraints = nil
	for name := range s.members() {
		switch string(name) {
		case "schedulerName":
			o.schedulerName = s.text()
		case "nodeName":
			o.nodeName = s.text()
		case "nodeSelector", "affinity", "topologySpreadConstraints":
			if s.peek() != 'n' {
				o.constraints = append(append(append(append(o.constraints, `,"`...), name...), `":`...), s.raw()...)
			}
		}
	}
	if o.constraints != nil {
		o.constraints[0] = '{'
		o.constraints = append(o.constraints, '}')
	}
}

func (o *object) readApplicationSpec(s *scanner) {
	for name := range s.members() {
		switch {
		case string(name) == "schedulingClass":
			if o.notAString = s.peek() != '"' && s.peek() != 'n'; o.notAString {
				o.class = jsonString(s.raw())
			} else {
				o.class = s.text()
			}
		case string(name) == "allowedSchedulingClasses" && o.subject == TenantSubject:
			o.readAllowed(s)
		}
	}
}

func (o *object) readAllowed(s *scanner) {
	o.allowed = nil
	if o.notAList = s.peek() != '[' && s.peek() != 'n'; o.notAList {
		return
	}
	for i := range s.items() {
		switch {
		case o.pastLimit(s, "spec.allowedSchedulingClasses", i, MaxListItems):
		case s.peek() == '"':
			o.allowed = append(o.allowed, s.text())
		default:
			o.notAList = true
			s.raw()
		}
	}
}
