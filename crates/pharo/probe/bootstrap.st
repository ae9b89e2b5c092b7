"Defines the driver's classes. They are anonymous, so no package and no change log hears of them.
Class definition messages are avoided too, as they differ between Pharo's versions."
Smalltalk globals at: #GreenrotDefine put: [ :name :parent :variables :sources |
	| class |
	class := Smalltalk anonymousClassInstaller make: [ :builder |
		builder
			superclass: parent;
			slots: (variables collect: [ :each | InstanceVariableSlot named: each asSymbol ]) ].
	sources do: [ :source |
		| method |
		method := class compiler compile: source.
		class addSelectorSilently: method selector withMethod: method ].
	Smalltalk globals at: name put: class ].

"Tests name the probe before it exists."
Smalltalk globals at: #GreenrotProbe put: nil
