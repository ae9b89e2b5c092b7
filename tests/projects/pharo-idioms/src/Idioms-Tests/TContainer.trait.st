Trait {
	#name : 'TContainer',
	#traits : 'TSized - {#testExcluded}',
	#classTraits : 'TSized classTrait',
	#category : 'Idioms-Tests',
	#package : 'Idioms-Tests'
}

{ #category : 'helpers' }
TContainer >> checkAll [
	self items do: [ :each | self assert: each ] "expect: fully-rotten empty-loop error"
]
